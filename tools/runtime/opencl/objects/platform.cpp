#include "tools/runtime/opencl/objects/platform.hpp"

#include "tools/runtime/opencl/calls/entry.hpp"

namespace stagesim::tools::icd {
namespace {

constexpr std::array<VersionedName, 1> platform_extensions{{{"cl_khr_icd"}}};

void get_platforms(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
    require(platforms != nullptr || count != nullptr, CL_INVALID_VALUE, "both outputs are null");
    if (!client::Client::has_simulator()) {
        deliver_list({}, room, platforms, count);
        fail(CL_PLATFORM_NOT_FOUND_KHR, "'stagesim exec' did not start this program");
    }
    deliver_list({the_platform()}, room, platforms, count);
}

Answer platform_info(cl_platform_id platform, cl_platform_info query) {
    require_platform(platform);
    switch (query) {
    case CL_PLATFORM_PROFILE:
        return answer_text("FULL_PROFILE");
    case CL_PLATFORM_VERSION:
        return answer_text(opencl_version_text);
    case CL_PLATFORM_NUMERIC_VERSION:
        return answer<cl_version>(opencl_version);
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR:
        return answer_text("stagesim");
    case CL_PLATFORM_EXTENSIONS:
        return answer_names(platform_extensions);
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
        return answer_versions(platform_extensions);
    case CL_PLATFORM_HOST_TIMER_RESOLUTION:
        return answer<cl_ulong>(0);
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return answer_text("STAGESIM");
    default:
        fail_unknown_query(query);
    }
}

void* extension_function(const char* name) {
    const cl_icd_dispatch& table = dispatch_table();
    const std::string_view wanted = name == nullptr ? "" : name;
    if (wanted == "clIcdGetPlatformIDsKHR") {
        return reinterpret_cast<void*>(table.clGetPlatformIDs);
    }
    // A loader asks for this one before it trusts the table.
    if (wanted == "clGetPlatformInfo") {
        return reinterpret_cast<void*>(table.clGetPlatformInfo);
    }
    if (wanted == "clGetKernelSubGroupInfoKHR") {
        return reinterpret_cast<void*>(table.clGetKernelSubGroupInfoKHR);
    }
    return nullptr;
}

} // namespace

cl_platform_id the_platform() {
    static void* const handle = make_handle();
    return static_cast<cl_platform_id>(handle);
}

void require_platform(cl_platform_id platform) {
    require(platform == nullptr || platform == the_platform(), CL_INVALID_PLATFORM,
            "the platform is not stagesim's");
}

void add_platform_functions(cl_icd_dispatch& table) {
    table.clGetPlatformIDs = probe<"clGetPlatformIDs", get_platforms>;
    table.clGetPlatformInfo = probe<"clGetPlatformInfo", platform_info>;
    table.clGetExtensionFunctionAddress = extension_function;
    table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id platform, const char* name) {
        return platform == the_platform() ? extension_function(name) : nullptr;
    };
    // Unloading the compiler is only a hint.
    table.clUnloadCompiler = []() -> cl_int {
        return CL_SUCCESS;
    };
    table.clUnloadPlatformCompiler = probe<"clUnloadPlatformCompiler", require_platform>;
}

} // namespace stagesim::tools::icd
