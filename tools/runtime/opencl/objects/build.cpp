#include "tools/runtime/opencl/calls/entry.hpp"
#include "tools/runtime/opencl/objects/build_options.hpp"
#include "tools/runtime/opencl/objects/device.hpp"
#include "tools/runtime/opencl/objects/program.hpp"

namespace stagesim::tools::icd {
namespace {

/// What clBuildProgram, clCompileProgram and clLinkProgram all take.
struct BuildRequest {
    cl_uint device_count = 0;
    const cl_device_id* devices = nullptr;
    const char* options = nullptr;
    void (*callback)(cl_program, void*) = nullptr;
    void* user_data = nullptr;
};

void check_request(const BuildRequest& request, const Program& program) {
    require_devices(request.device_count, request.devices);
    require(request.callback != nullptr || request.user_data == nullptr, CL_INVALID_VALUE,
            "there is user data but no callback");
    require(program.kernel_objects == 0, CL_INVALID_OPERATION, "the program still has kernel objects");
}

/// The program counts as failed until `finish_build` succeeds.
void begin_build(const BuildRequest& request, Program& program) {
    program.options = request.options == nullptr ? "" : request.options;
    program.status = CL_BUILD_ERROR;
    program.built = {};
    if (program.source) {
        program.binary_type = CL_PROGRAM_BINARY_TYPE_NONE;
    }
}

protocol::SourceUnit unit_of(Program& program, cl_int status_of_bad_option) {
    protocol::SourceUnit unit{.source = program.source.value_or("")};
    try {
        apply_compiler_options(program.options, status_of_bad_option, unit);
    } catch (const Failure& failure) {
        program.built.loaded.log = failure.cause;
        throw;
    }
    return unit;
}

void finish_build(const BuildRequest& request, const std::shared_ptr<Program>& program,
                  cl_program_binary_type type, cl_int status_of_failure) {
    program->built = simulator().ask(protocol::BuildProgram{Call::current().site(), program->units,
                                                            type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE});
    if (request.callback != nullptr) {
        Call::current().call_back([=] { request.callback(program->handle(), request.user_data); });
    }
    require(program->built.loaded.module != 0, status_of_failure, "{}", program->built.loaded.log);
    program->status = CL_BUILD_SUCCESS;
    program->binary_type = type;
}

void build_program(cl_program handle, cl_uint device_count, const cl_device_id* devices, const char* options,
                   void (*callback)(cl_program, void*), void* user_data) {
    const BuildRequest request{device_count, devices, options, callback, user_data};
    const std::shared_ptr program = find<Program>(handle);
    check_request(request, *program);
    begin_build(request, *program);
    // A binary keeps the options that it was compiled with.
    const protocol::SourceUnit unit = unit_of(*program, CL_INVALID_BUILD_OPTIONS);
    if (program->source) {
        program->units = {unit};
    }
    finish_build(request, program, CL_PROGRAM_BINARY_TYPE_EXECUTABLE, CL_BUILD_PROGRAM_FAILURE);
}

void compile_program(cl_program handle, cl_uint device_count, const cl_device_id* devices,
                     const char* options, cl_uint header_count, const cl_program* headers,
                     const char** header_names, void (*callback)(cl_program, void*), void* user_data) {
    const BuildRequest request{device_count, devices, options, callback, user_data};
    const std::shared_ptr program = find<Program>(handle);
    check_request(request, *program);
    require((header_count == 0) == (headers == nullptr) && (header_count == 0) == (header_names == nullptr),
            CL_INVALID_VALUE, "the lists of headers do not agree with their length of {}", header_count);
    require(program->source.has_value(), CL_INVALID_OPERATION, "the program has no source");
    std::map<std::string, std::string> texts;
    for (cl_uint index = 0; index < header_count; ++index) {
        require(header_names[index] != nullptr, CL_INVALID_VALUE, "the name of header {} is null", index);
        texts.emplace(header_names[index], find<Program>(headers[index])->source.value_or(""));
    }
    begin_build(request, *program);
    program->units = {unit_of(*program, CL_INVALID_COMPILER_OPTIONS)};
    program->units.front().headers = std::move(texts);
    finish_build(request, program, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT, CL_COMPILE_PROGRAM_FAILURE);
}

std::vector<protocol::SourceUnit> units_to_link(cl_uint count, const cl_program* inputs) {
    require(count > 0 && inputs != nullptr, CL_INVALID_VALUE, "the list of programs is empty");
    std::vector<protocol::SourceUnit> units;
    for (cl_program handle : std::span(inputs, count)) {
        const std::shared_ptr input = find<Program>(handle);
        require(input->binary_type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT ||
                    input->binary_type == CL_PROGRAM_BINARY_TYPE_LIBRARY,
                CL_INVALID_OPERATION, "a program is neither a compiled object nor a library");
        units.insert(units.end(), input->units.begin(), input->units.end());
    }
    return units;
}

/// Unlike other functions, it returns an object even if the link fails, for the sake of the log.
cl_program link_program(cl_context context, cl_uint device_count, const cl_device_id* devices,
                        const char* options, cl_uint count, const cl_program* inputs,
                        void (*callback)(cl_program, void*), void* user_data, cl_int* status) {
    const BuildRequest request{device_count, devices, options, callback, user_data};
    cl_program linked = nullptr;
    Call::run("clLinkProgram", {.is_probe = true, .status = status}, [&] {
        const auto program = std::make_shared<Program>();
        program->context = find<Context>(context);
        check_request(request, *program);
        begin_build(request, *program);
        const bool is_library = asks_for_library(program->options);
        program->units = units_to_link(count, inputs);
        linked = hand_over(program);
        finish_build(request, program,
                     is_library ? CL_PROGRAM_BINARY_TYPE_LIBRARY : CL_PROGRAM_BINARY_TYPE_EXECUTABLE,
                     CL_LINK_PROGRAM_FAILURE);
    });
    return linked;
}

} // namespace

void add_build_functions(cl_icd_dispatch& table) {
    table.clBuildProgram = probe<"clBuildProgram", build_program>;
    table.clCompileProgram = probe<"clCompileProgram", compile_program>;
    table.clLinkProgram = link_program;
}

} // namespace stagesim::tools::icd
