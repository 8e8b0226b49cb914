# What is installed beside the programs. The component "engine" needs no Qt, and "explorer" is all the rest.
set(data ${CMAKE_INSTALL_DATADIR})
string(TIMESTAMP release_day %Y-%m-%d UTC)
if(MPILENS_GUI)
    configure_file(desktop/metainfo.xml.in app.mpilens.mpilens.metainfo.xml @ONLY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/app.mpilens.mpilens.metainfo.xml DESTINATION ${data}/metainfo)
    install(FILES desktop/mpilens.desktop DESTINATION ${data}/applications)
    install(FILES desktop/mime.xml DESTINATION ${data}/mime/packages RENAME mpilens.xml)
    install(FILES ../resources/icons/mpilens.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
endif()
install(FILES ../README.md DESTINATION ${data}/doc/mpilens)
install(DIRECTORY ../docs DESTINATION ${data}/doc/mpilens)

include(enginesources.cmake)
include(debian/package.cmake)

set(programs mpilens mpilens-engine)
set(components explorer engine)
foreach(program component IN ZIP_LISTS programs components)
    set(page ${CMAKE_CURRENT_BINARY_DIR}/${program}.1.gz)
    add_custom_command(OUTPUT ${page}
                       COMMAND bash manual/write.sh $<TARGET_FILE:${program}> manual/${program}.1 ${page}
                       WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                       DEPENDS ${program} manual/write.sh manual/${program}.1
                       VERBATIM)
    list(APPEND pages ${page})
    install(FILES ${page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT ${component})
    install(FILES completion.bash DESTINATION ${data}/bash-completion/completions RENAME ${program}
            COMPONENT ${component})
    install(FILES debian/copyright ${CMAKE_CURRENT_BINARY_DIR}/changelog.gz DESTINATION ${data}/doc/${program}
            COMPONENT ${component})
    foreach(library libfmt-dev nlohmann-json3-dev libcli11-dev)
        install(FILES /usr/share/doc/${library}/copyright DESTINATION ${data}/doc/${program} RENAME ${library}.notice
                COMPONENT ${component} OPTIONAL)
    endforeach()
endforeach()
add_custom_target(manual-pages ALL DEPENDS ${pages})

include(CPack)
