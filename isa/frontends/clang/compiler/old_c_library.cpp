#include <cstdint>
#include <random>

/// LLVM names temporary files with arc4random, the one function that Debian 12's C library has and Ubuntu
/// 22.04's lacks. The linker sends those calls here, so that a bundle starts on Colab and Gradescope.
extern "C" std::uint32_t __wrap_arc4random() {
    return std::random_device()();
}
