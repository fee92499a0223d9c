#include "isa/frontends/clang/opencl/opencl.hpp"

#include "isa/frontends/clang/opencl/builtin.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

namespace stagesim::isa::opencl {
namespace {

/// `wait_ack` is declared static, since a file may then redeclare or define it with any linkage.
constexpr std::array<language::EmbeddedFile, 1> opencl_headers{
    {{"stagesim.h", "#define __STAGESIM__ 1\nstatic void wait_ack(void);\n"}}};

/// Extensions that stagesim lacks. They are turned off so that kernels which test for them take their
/// portable path.
constexpr const char* absent_extensions =
    "-cl-ext=-cl_amd_media_ops,-cl_amd_media_ops2,-cl_intel_subgroups,"
    "-cl_intel_subgroups_short,-cl_intel_device_side_avc_motion_estimation";

std::vector<std::string> opencl_arguments(std::string_view standard) {
    return {"-x", "cl", "--target=spir64", fmt::format("-cl-std={}", standard), "-D__OPENCL_VERSION__=300",
            "-include", fmt::format("{}/{}", language::embedded_include_folder, opencl_headers.front().first),
            // Otherwise a float3 is accessed as a float4.
            "-Xclang", "-fpreserve-vec3-type",
            // Under C99's rules, a plain `inline` function has no body until it is optimised.
            "-fgnu89-inline",
            // Accepts mistakes that the compilers of older GPUs only warned about.
            "-Wno-int-conversion", "-Wno-implicit-int", "-Dregister=", "-Xclang", absent_extensions};
}

class OpenCl final : public language::Language {
public:
    Rules rules() const override { return Rules::opencl; }

    language::Dialect dialect(const ImportOptions& options) const override {
        if (!options.standard.empty()) {
            return {.arguments = opencl_arguments(options.standard), .headers = opencl_headers};
        }
        // OpenCL C 3.0 accepts nearly every older kernel. 1.2 is the fallback, since 3.0 has more keywords
        // and other rules for plain pointers.
        std::vector<std::string> arguments = opencl_arguments("CL3.0");
        // A platform builds such a file as 1.2, and then refuses a smaller last work-group.
        arguments.emplace_back("-cl-uniform-work-group-size");
        return {.arguments = std::move(arguments),
                .headers = opencl_headers,
                .fallback_arguments = opencl_arguments("CL1.2")};
    }

    Space space(unsigned address_space) const override {
        constexpr std::array spir_spaces{Space::private_memory, Space::global, Space::constant, Space::local};
        return address_space < spir_spaces.size() ? spir_spaces[address_space] : Space::generic;
    }

    std::optional<language::Components> translate_call(Builder& builder,
                                                       const language::Call& call) const override {
        // Every built-in's symbol starts with an underscore: it is either mangled or a reserved name.
        if (!call.symbol.starts_with('_')) {
            return std::nullopt;
        }
        const BuiltinCall builtin(builder, call);
        for (const auto family :
             {work_item_function, synchronization_function, atomic_function, memory_function, image_function,
              conversion_function, vector_function, scalar_function}) {
            if (std::optional<language::Components> results = family(builtin)) {
                return results;
            }
        }
        return std::nullopt;
    }

    language::Components translate_assembly(Builder& /*builder*/,
                                            const language::Assembly& /*assembly*/) const override {
        throw Error("inline assembly is not supported in OpenCL C");
    }
};

} // namespace

const language::Language& opencl_language() {
    static const OpenCl language;
    return language;
}

} // namespace stagesim::isa::opencl
