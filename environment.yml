# What './dev' installs where it cannot use apt. docs/install.md says what it leaves out.
# './dev' makes warnings errors, so the compiler and the libraries are held to releases that have been tested.
name: mpilens
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Tools
  - gxx=16
  - binutils
  - cmake=4
  - ninja
  - make
  - ccache
  # Libraries. The solver picks the Boost.MPI that was built for this Open MPI.
  - openmpi=5
  - libboost-mpi
  - libboost-devel
  - qt6-main=6.11
  - qt6-charts
  - libgl-devel
  - fmt=12
  - cli11=2
  - nlohmann_json=3
  - simdjson=4
  - pugixml
  - zlib
  - fonts-conda-forge
  # Tests
  - gtest
  - gmock
  - rapidcheck
  - xorg-xvfb-server
  - xdotool
  - poppler
  - groff
  - bash-completion
