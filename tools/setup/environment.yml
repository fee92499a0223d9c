# What stagesim and its tests need, from conda-forge. tools/run makes build/environment of it where apt cannot be used.
channels: [conda-forge, nodefaults]
dependencies:
  # The command
  - cccl=2.3.1
  - clangdev=19
  - cli11
  - cmake>=3.25
  - eigen
  - fmt>=9,<13
  - gxx=14
  - libboost-devel
  - llvmdev=19
  - ninja
  - nlohmann_json
  - opencl-headers
  - tbb-devel
  - tomlplusplus
  - xxhash
  # Grading
  - bubblewrap
  - unzip
  - zip
  # The tests
  - binutils
  - catch2>=3
  - clangxx=19
  - clhpp
  - ocl-icd
  - parallel
  - pocl-cpu
