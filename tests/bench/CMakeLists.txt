add_subdirectory(firstcurve)
add_subdirectory(fit)
add_subdirectory(overhead)
