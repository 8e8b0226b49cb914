add_subdirectory(firstcurve)
add_subdirectory(fit)
add_subdirectory(heatmap)
add_subdirectory(overhead)
