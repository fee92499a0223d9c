#include "isa/frontends/clang/cuda/cuda.hpp"

#include "isa/frontends/clang/cuda/calls.hpp"
#include "isa/frontends/clang/cuda/headers/headers.hpp"
#include "isa/program/compute_capability.hpp"
#include "isa/program/setting_names.hpp"

#include <fmt/format.h>

namespace stagesim::isa::cuda {
namespace {

std::vector<std::string> clang_arguments(const ImportOptions& options,
                                         std::initializer_list<std::string> further) {
    std::vector<std::string> arguments{
        "-x", "cuda", "--cuda-device-only", "--cuda-gpu-arch=sm_90a", "--cuda-feature=+ptx85",
        // Clang would use an installed toolkit even under -nocudainc, so it is pointed at a folder with none.
        "-nocudainc", "-nocudalib", fmt::format("--cuda-path={}", language::embedded_include_folder),
        // Keeps the arguments of printf apart, which Clang would pack into a buffer.
        "-fno-builtin-printf",
        // Multiplies std::complex inline, where Clang would call its run-time library.
        "-fcx-limited-range",
        // Accepts mistakes that nvcc only warns about.
        "-Wno-c++11-narrowing", "-Wno-register", "-fno-strict-return", "-Wno-reserved-user-defined-literal",
        "-include", fmt::format("{}/cuda_runtime.h", language::embedded_include_folder)};
    // Clang's target stays the newest, so that a later built-in function reaches the device, whose refusal
    // says more than a compile error would.
    if (options.compute_capability != capability::hopper) {
        arguments.insert(arguments.end(), {"-U__CUDA_ARCH_FEAT_SM90_ALL", "-U__CUDA_ARCH__",
                                           fmt::format("-D__CUDA_ARCH__={}0", options.compute_capability)});
    }
    arguments.insert(arguments.end(), further);
    return arguments;
}

/// Naming a template's instance compiles it, and leaves typedefs and default arguments to Clang.
std::string instantiation(std::string_view kernel) {
    if (kernel.find('<') == std::string_view::npos) {
        return {};
    }
    // Clang quotes this line in its error message, so the comment in it serves as a hint to the user.
    return fmt::format("__device__ auto {} = &{}; // {} must name one instance of a kernel template\n",
                       language::chosen_kernel_variable, kernel, name_of(Setting::kernel));
}

/// The destructor of `cuda::barrier`, which is an mbarrier only in shared memory.
void destroy_barrier(Builder& builder, Value address) {
    const Value is_mbarrier =
        builder.emit(Opcode::in_space, Type::predicate, {address}, {.space = Space::local});
    builder.append(
        {Opcode::mbarrier_invalidate, {}, {address}, {.alignment = sizeof(std::uint64_t)}, {}, is_mbarrier});
}

class Cuda : public language::Language {
public:
    Rules rules() const override { return Rules::cuda; }

    language::Dialect dialect(const ImportOptions& options) const override {
        // nvcc includes some standard headers implicitly. Few files rely on that or on C++20, and both slow
        // the compilation, so they are only the fallback.
        return {.arguments = clang_arguments(options, {"-std=gnu++17"}),
                .headers = cuda::headers(),
                .epilogue = instantiation(options.kernel),
                .fallback_arguments = clang_arguments(options, {"-std=gnu++20", "-include", "math.h",
                                                                "-include", "new", "-include", "utility"})};
    }

    Space space(unsigned address_space) const override {
        // These are NVPTX's address-space numbers.
        switch (address_space) {
        case 1:
            return Space::global;
        case 3:
            return Space::local;
        case 4:
            return Space::constant;
        case 5:
            return Space::private_memory;
        default:
            return Space::generic;
        }
    }

    std::optional<language::Components> translate_call(Builder& builder,
                                                       const language::Call& call) const override {
        if (call.name == cuda::instruction_function) {
            return cuda::translate_instruction(builder, call);
        }
        if (call.name == "__stagesim_grid_barrier") {
            builder.effect(Opcode::grid_barrier, {builder.grid_barrier_counter()});
            return language::Components{};
        }
        if (call.name == "__stagesim_destroy_barrier") {
            destroy_barrier(builder, call.arguments.at(0).components.at(0));
            return language::Components{};
        }
        return cuda::translate_intrinsic(builder, call);
    }

    language::Components translate_assembly(Builder& builder,
                                            const language::Assembly& assembly) const override {
        return cuda::translate_inline_ptx(builder, assembly);
    }
};

} // namespace

const language::Language& cuda_language() {
    static const Cuda language;
    return language;
}

} // namespace stagesim::isa::cuda
