; A pulse in a box, for Meep. It writes the field `every` so many units of time.
(define-param every 1000)
(define-param duration 40)
(set! resolution 30)
(set! geometry-lattice (make lattice (size 16 8 no-size)))
(set! eps-averaging? false)
(set! sources (list (make source (src (make gaussian-src (frequency 0.5) (fwidth 0.2))) (component Ez) (center 0 0))))
(run-until duration (at-every every output-efield-z))
