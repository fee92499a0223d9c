#include "tools/runtime/opencl/objects/program.hpp"

#include "tools/runtime/opencl/calls/entry.hpp"
#include "tools/runtime/opencl/objects/device.hpp"

namespace stagesim::tools::icd {
namespace {

/// A binary is this, and then its type and its units as MessagePack.
constexpr std::string_view binary_signature = "stagesim OpenCL binary 1\n";

std::string binary_of(const Program& program) {
    if (program.binary_type == CL_PROGRAM_BINARY_TYPE_NONE) {
        return {};
    }
    return std::string(binary_signature) +
           protocol::pack(nlohmann::json::array({program.binary_type, program.units}));
}

bool read_binary(std::string_view binary, Program& program) {
    if (!binary.starts_with(binary_signature)) {
        return false;
    }
    try {
        // Programs that keep a binary in a file often add a zero to it.
        const auto contents =
            nlohmann::json::from_msgpack(binary.substr(binary_signature.size()), /*strict=*/false);
        contents.at(0).get_to(program.binary_type);
        contents.at(1).get_to(program.units);
        return !program.units.empty();
    } catch (const nlohmann::json::exception&) {
        return false;
    }
}

cl_program create_program_with_source(cl_context context, cl_uint count, const char** strings,
                                      const std::size_t* lengths) {
    const auto program = std::make_shared<Program>();
    program->context = find<Context>(context);
    require(count > 0 && strings != nullptr, CL_INVALID_VALUE, "the list of strings is empty");
    std::string& source = program->source.emplace();
    for (cl_uint index = 0; index < count; ++index) {
        require(strings[index] != nullptr, CL_INVALID_VALUE, "string {} is null", index);
        const bool has_length = lengths != nullptr && lengths[index] != 0;
        const std::string_view text =
            has_length ? std::string_view(strings[index], lengths[index]) : strings[index];
        // A length may take in the zero at the end.
        source += text.substr(0, text.find('\0'));
    }
    return hand_over(program);
}

cl_program create_program_with_binary(cl_context context, cl_uint count, const cl_device_id* devices,
                                      const std::size_t* lengths, const unsigned char** binaries,
                                      cl_int* statuses) {
    const auto program = std::make_shared<Program>();
    program->context = find<Context>(context);
    require(count > 0, CL_INVALID_VALUE, "the list of devices is empty");
    require_devices(count, devices);
    require(lengths != nullptr && binaries != nullptr, CL_INVALID_VALUE,
            "the lengths or the binaries are null");
    cl_int status = CL_INVALID_VALUE;
    if (lengths[0] != 0 && binaries[0] != nullptr) {
        const std::string_view binary(reinterpret_cast<const char*>(binaries[0]), lengths[0]);
        status = read_binary(binary, *program) ? CL_SUCCESS : CL_INVALID_BINARY;
    }
    if (statuses != nullptr) {
        std::fill_n(statuses, count, status);
    }
    require(status == CL_SUCCESS, status, "the binary is not one that stagesim made");
    return hand_over(program);
}

Answer kernel_names(const Program& program) {
    std::string names;
    for (const protocol::KernelDescription& kernel : program.built.loaded.kernels) {
        names += (names.empty() ? "" : ";") + kernel.symbol;
    }
    return answer_text(names);
}

Answer program_info(const Program& program, cl_program_info query) {
    switch (query) {
    case CL_PROGRAM_REFERENCE_COUNT:
        return answer<cl_uint>(program.references());
    case CL_PROGRAM_CONTEXT:
        return answer<cl_context>(program.context->handle());
    case CL_PROGRAM_NUM_DEVICES:
        return answer<cl_uint>(1);
    case CL_PROGRAM_DEVICES:
        return answer<cl_device_id>(the_device());
    case CL_PROGRAM_SOURCE:
        return answer_text(program.source.value_or(""));
    case CL_PROGRAM_IL:
        return {};
    case CL_PROGRAM_BINARY_SIZES:
        return answer<std::size_t>(binary_of(program).size());
    case CL_PROGRAM_NUM_KERNELS:
        require_executable(program);
        return answer<std::size_t>(program.built.loaded.kernels.size());
    case CL_PROGRAM_KERNEL_NAMES:
        require_executable(program);
        return kernel_names(program);
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
        return answer<cl_bool>(CL_FALSE);
    default:
        fail_unknown_query(query);
    }
}

void get_program_info(cl_program handle, cl_program_info query, std::size_t room, void* value,
                      std::size_t* size) {
    const std::shared_ptr program = find<Program>(handle);
    if (query != CL_PROGRAM_BINARIES) {
        deliver(program_info(*program, query), room, value, size);
        return;
    }
    // For this query alone, the value is an input: a pointer to where each device's binary goes.
    char* const target = value != nullptr && room >= sizeof(char*) ? *static_cast<char**>(value) : nullptr;
    deliver(answer<char*>(target), room, value, size);
    if (target != nullptr) {
        std::ranges::copy(binary_of(*program), target);
    }
}

Answer build_info(cl_program handle, cl_device_id device, cl_program_build_info query) {
    const std::shared_ptr program = find<Program>(handle);
    require_device(device);
    switch (query) {
    case CL_PROGRAM_BUILD_STATUS:
        return answer<cl_build_status>(program->status);
    case CL_PROGRAM_BUILD_OPTIONS:
        return answer_text(program->options);
    case CL_PROGRAM_BUILD_LOG:
        return answer_text(program->built.loaded.log);
    case CL_PROGRAM_BINARY_TYPE:
        return answer<cl_program_binary_type>(program->binary_type);
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
        return answer<std::size_t>(program->built.variable_bytes);
    default:
        fail_unknown_query(query);
    }
}

} // namespace

void require_executable(const Program& program) {
    require(program.status != CL_BUILD_ERROR, CL_INVALID_PROGRAM_EXECUTABLE, "the build failed: {}",
            program.built.loaded.log);
    require(program.status == CL_BUILD_SUCCESS && program.binary_type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
            CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built");
}

void add_program_functions(cl_icd_dispatch& table) {
    table.clCreateProgramWithSource = entry<"clCreateProgramWithSource", create_program_with_source>;
    table.clCreateProgramWithBinary = probe<"clCreateProgramWithBinary", create_program_with_binary>;
    table.clRetainProgram = entry<"clRetainProgram", retain<Program>>;
    table.clReleaseProgram = entry<"clReleaseProgram", release<Program>>;
    table.clGetProgramInfo = probe<"clGetProgramInfo", get_program_info>;
    table.clGetProgramBuildInfo = probe<"clGetProgramBuildInfo", build_info>;
}

} // namespace stagesim::tools::icd
