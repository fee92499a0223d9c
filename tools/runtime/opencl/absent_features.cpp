#include "tools/runtime/opencl/calls/entry.hpp"

// The optional features that the device says it lacks. Their functions fail as OpenCL 3.0 prescribes.
namespace stagesim::tools::icd {
namespace {

template <FunctionName Name, FunctionName Feature, cl_int Status, class Result, class... Arguments>
Result fail_as_absent(Arguments... arguments) {
    const auto body = [] {
        fail(Status, "stagesim's device has no {}", Feature.text);
    };
    if constexpr (std::is_pointer_v<Result>) {
        cl_int* const status = std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...));
        Call::run(Name.text, {.result = &kind_of<Result>, .status = status}, body);
        return nullptr;
    } else {
        (static_cast<void>(arguments), ...);
        return Call::run(Name.text, {.is_probe = std::string_view(Name.text).starts_with("clGet")}, body);
    }
}

template <FunctionName Name, FunctionName Feature, cl_int Status = CL_INVALID_OPERATION, class Result,
          class... Arguments>
void make_absent(Result (*&function)(Arguments...)) {
    function = fail_as_absent<Name, Feature, Status, Result, Arguments...>;
}

#define STAGESIM_ABSENT(function, ...) make_absent<#function, __VA_ARGS__>(table.function)

void add_shared_virtual_memory(cl_icd_dispatch& table) {
    static constexpr FunctionName feature = "shared virtual memory";
    table.clSVMAlloc = [](cl_context, cl_svm_mem_flags, std::size_t, cl_uint) {
        return fail_as_absent<"clSVMAlloc", feature, CL_INVALID_OPERATION, void*, cl_int*>(nullptr);
    };
    // No pointer can need freeing.
    table.clSVMFree = [](cl_context, void*) {
    };
    STAGESIM_ABSENT(clEnqueueSVMFree, feature);
    STAGESIM_ABSENT(clEnqueueSVMMemcpy, feature);
    STAGESIM_ABSENT(clEnqueueSVMMemFill, feature);
    STAGESIM_ABSENT(clEnqueueSVMMap, feature);
    STAGESIM_ABSENT(clEnqueueSVMUnmap, feature);
    STAGESIM_ABSENT(clEnqueueSVMMigrateMem, feature);
    STAGESIM_ABSENT(clSetKernelArgSVMPointer, feature);
    STAGESIM_ABSENT(clSetKernelExecInfo, feature);
}

void add_graphics_sharing(cl_icd_dispatch& table) {
    static constexpr FunctionName feature = "sharing with graphics";
    STAGESIM_ABSENT(clCreateFromGLBuffer, feature, CL_INVALID_CONTEXT);
    STAGESIM_ABSENT(clCreateFromGLTexture, feature, CL_INVALID_CONTEXT);
    STAGESIM_ABSENT(clCreateFromGLTexture2D, feature, CL_INVALID_CONTEXT);
    STAGESIM_ABSENT(clCreateFromGLTexture3D, feature, CL_INVALID_CONTEXT);
    STAGESIM_ABSENT(clCreateFromGLRenderbuffer, feature, CL_INVALID_CONTEXT);
    STAGESIM_ABSENT(clCreateEventFromGLsyncKHR, feature, CL_INVALID_CONTEXT);
    STAGESIM_ABSENT(clEnqueueAcquireGLObjects, feature, CL_INVALID_CONTEXT);
    STAGESIM_ABSENT(clEnqueueReleaseGLObjects, feature, CL_INVALID_CONTEXT);
    STAGESIM_ABSENT(clGetGLObjectInfo, feature, CL_INVALID_GL_OBJECT);
    STAGESIM_ABSENT(clGetGLTextureInfo, feature, CL_INVALID_GL_OBJECT);
    STAGESIM_ABSENT(clGetGLContextInfoKHR, feature);
    STAGESIM_ABSENT(clCreateFromEGLImageKHR, feature);
    STAGESIM_ABSENT(clCreateEventFromEGLSyncKHR, feature);
    STAGESIM_ABSENT(clEnqueueAcquireEGLObjectsKHR, feature);
    STAGESIM_ABSENT(clEnqueueReleaseEGLObjectsKHR, feature);
}

} // namespace

void add_absent_features(cl_icd_dispatch& table) {
    add_shared_virtual_memory(table);
    add_graphics_sharing(table);
    STAGESIM_ABSENT(clCreatePipe, "pipes");
    STAGESIM_ABSENT(clGetPipeInfo, "pipes", CL_INVALID_MEM_OBJECT);
    STAGESIM_ABSENT(clCreateProgramWithIL, "intermediate language");
    STAGESIM_ABSENT(clSetProgramSpecializationConstant, "intermediate language");
    STAGESIM_ABSENT(clCreateProgramWithBuiltInKernels, "built-in kernels", CL_INVALID_VALUE);
    STAGESIM_ABSENT(clEnqueueNativeKernel, "native kernels");
    STAGESIM_ABSENT(clSetProgramReleaseCallback, "destructors of program-scope variables");
    STAGESIM_ABSENT(clSetDefaultDeviceCommandQueue, "queues on the device");
    STAGESIM_ABSENT(clSetCommandQueueProperty, "way to change a queue's properties");
    STAGESIM_ABSENT(clGetDeviceAndHostTimer, "timer that the host shares");
    STAGESIM_ABSENT(clGetHostTimer, "timer that the host shares");
    STAGESIM_ABSENT(clCreateSubDevices, "partitions", CL_INVALID_VALUE);
    STAGESIM_ABSENT(clCreateSubDevicesEXT, "partitions", CL_INVALID_VALUE);
}

#undef STAGESIM_ABSENT

} // namespace stagesim::tools::icd
