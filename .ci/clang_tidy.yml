# From version 22, clang-tidy leaves system headers out of its search, which makes it several times quicker.
channels: [conda-forge, nodefaults]
dependencies: [clang-tools=22, clang=22]
