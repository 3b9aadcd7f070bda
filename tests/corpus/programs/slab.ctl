; A pulse in a box. A slab at one end is dispersive, and so costs more than the vacuum, unless it has no poles.
(define-param poles 0)
(define-param every 1000)
(define-param duration 40)
(set! resolution 30)
(set! geometry-lattice (make lattice (size 16 8 no-size)))
(define (pole number) (make lorentzian-susceptibility (frequency (+ 1 (* 0.1 number))) (gamma 0.1) (sigma 0.1)))
(define-param slab-across? true)
(set! geometry
  (list (make block
          (center (if slab-across? -4.5 0) 0)
          (size (if slab-across? 7 16) (if slab-across? 8 3.5))
          (material (make medium (epsilon 2) (E-susceptibilities (map pole (iota poles))))))))
(set! eps-averaging? false)
(set! sources (list (make source (src (make gaussian-src (frequency 0.5) (fwidth 0.2))) (component Ez) (center 0 0))))
(run-until duration (at-every every output-efield-z))
