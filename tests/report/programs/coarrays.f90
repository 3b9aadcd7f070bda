program images
  sync all ! at: sync
end program
