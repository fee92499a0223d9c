# Debian 12 has no GCC after 12, and users compile DSL files with whichever they have.
channels: [conda-forge, nodefaults]
dependencies: [gxx=14, catch2>=3]
