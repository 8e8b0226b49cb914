install(FILES mpilens.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES mpilens-mime.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages RENAME mpilens.xml)
install(FILES ../resources/icons/mpilens.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
