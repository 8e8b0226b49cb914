# Two Debian packages, one for each install component. './dev package' builds them.
set(CPACK_PACKAGE_CONTACT "The mpilens project <packages@mpilens.invalid>" CACHE STRING "The packages' maintainer")
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ
                                                WORLD_EXECUTE)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "measure, plot, model and explain MPI performance")

set(CPACK_DEBIAN_EXPLORER_PACKAGE_NAME mpilens)
# Qt loads its platforms as plug-ins, which no library names.
set(CPACK_DEBIAN_EXPLORER_PACKAGE_DEPENDS "mpilens-engine (= ${PROJECT_VERSION}), qt6-qpa-plugins, fonts-dejavu-core")
set(CPACK_DEBIAN_EXPLORER_PACKAGE_RECOMMENDS "fonts-inter, openssh-client")
set(CPACK_DEBIAN_EXPLORER_PACKAGE_SUGGESTS "slurm-client, qt6-wayland")
set(CPACK_DEBIAN_EXPLORER_DESCRIPTION
    "A desktop explorer and a command line that run MPI benchmarks here, over SSH
or under Slurm, fit models to the results, and compare them. It also opens the
output of OSU, IMB, NetPIPE and mpptest, and breaks workload schedules down.")

set(CPACK_DEBIAN_ENGINE_PACKAGE_NAME mpilens-engine)
set(CPACK_DEBIAN_ENGINE_PACKAGE_DEPENDS openmpi-bin)
set(CPACK_DEBIAN_ENGINE_DESCRIPTION
    "The benchmarks alone, without Qt, for the nodes of a cluster. They run under
mpirun or srun, and write records that mpilens opens.")

string(TIMESTAMP release_moment "%a, %d %b %Y %H:%M:%S +0000" UTC)
configure_file(debian/changelog.in changelog @ONLY)
file(ARCHIVE_CREATE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/changelog.gz PATHS ${CMAKE_CURRENT_BINARY_DIR}/changelog
     FORMAT raw COMPRESSION GZip COMPRESSION_LEVEL 9)
