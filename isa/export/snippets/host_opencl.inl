#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

namespace host {

inline void check(cl_int status, const char* what) {
    require(status == CL_SUCCESS, std::string(what) + " failed with OpenCL error " + std::to_string(status));
}

// A GPU if there is one, and else any device.
inline cl_device_id find_device() {
    cl_platform_id platforms[16];
    cl_uint count = 0;
    check(clGetPlatformIDs(16, platforms, &count), "finding a platform");
    cl_device_id device = nullptr;
    for (cl_device_type type : {cl_device_type(CL_DEVICE_TYPE_GPU), cl_device_type(CL_DEVICE_TYPE_ALL)}) {
        for (cl_uint i = 0; i < count && i < 16; ++i) {
            if (clGetDeviceIDs(platforms[i], type, 1, &device, nullptr) == CL_SUCCESS) return device;
        }
    }
    require(false, "there is no OpenCL device");
    return device;
}

inline cl_mem make_image(cl_context context, Argument& image, cl_int* status) {
    const cl_mem_object_type shapes[] = {CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D_BUFFER, CL_MEM_OBJECT_IMAGE1D_ARRAY,
                                         CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_MEM_OBJECT_IMAGE3D};
    const cl_image_format format = {image.settings[1], image.settings[2]};
    cl_image_desc shape = {shapes[image.settings[0]], image.size[0], image.size[1], image.size[2], image.size[2]};
    if (shape.image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY) std::swap(image.size[1], image.size[2]);
    if (shape.image_type != CL_MEM_OBJECT_IMAGE1D_BUFFER) {
        return clCreateImage(context, CL_MEM_COPY_HOST_PTR, &format, &shape, image.bytes.data(), status);
    }
    shape.buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, image.bytes.size(), image.bytes.data(), status);
    return clCreateImage(context, 0, &format, &shape, nullptr, status);
}

inline cl_sampler make_sampler(cl_context context, unsigned bits, cl_int* status) {
    const unsigned normalized = 0x1, addressing = 0xe, linear = 0x20;
    return clCreateSampler(context, bits & normalized, CL_ADDRESS_NONE + (bits & addressing) / 2,
                           bits & linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, status);
}

inline double run(const char* source, const char* name, const char* options, const Launch& launch, std::vector<Argument>& arguments) {
    cl_int status;
    cl_device_id device = find_device();
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
    check(status, "making a context");
    cl_command_queue queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &status);
    check(status, "making a queue");
    cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, &status);
    if (clBuildProgram(program, 1, &device, options, nullptr, nullptr) != CL_SUCCESS) {
        std::string log(1 << 20, '\0');
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, log.size(), &log[0], nullptr);
        require(false, log);
    }
    cl_kernel kernel = clCreateKernel(program, name, &status);
    check(status, "finding the kernel");

    std::vector<cl_mem> buffers(arguments.size());
    for (cl_uint i = 0; i < arguments.size(); ++i) {
        std::vector<char>& bytes = arguments[i].bytes;
        if (arguments[i].kind == Argument::sampler) {
            const cl_sampler sampler = make_sampler(context, arguments[i].settings[0], &status);
            check(status, "making a sampler");
            status = clSetKernelArg(kernel, i, sizeof(cl_sampler), static_cast<const void*>(&sampler));
        } else if (arguments[i].kind == Argument::buffer || arguments[i].kind == Argument::image) {
            buffers[i] = arguments[i].kind == Argument::image ? make_image(context, arguments[i], &status)
                                                              : clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data(), &status);
            check(status, "making a buffer or an image");
            status = clSetKernelArg(kernel, i, sizeof(cl_mem), static_cast<const void*>(&buffers[i]));
        } else {
            status = clSetKernelArg(kernel, i, bytes.size(), arguments[i].kind == Argument::value ? bytes.data() : nullptr);
        }
        check(status, "setting an argument");
    }
    cl_event event;
    const cl_uint dimensions = launch.global[2] + launch.offset[2] > 1 ? 3 : launch.global[1] + launch.offset[1] > 1 ? 2 : 1;
    check(clEnqueueNDRangeKernel(queue, kernel, dimensions, launch.offset, launch.global, launch.local, 0, nullptr, &event), "launching");
    check(clFinish(queue), "running");
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        std::vector<char>& bytes = arguments[i].bytes;
        if (arguments[i].kind == Argument::image) {
            const std::size_t origin[3] = {};
            check(clEnqueueReadImage(queue, buffers[i], CL_TRUE, origin, arguments[i].size.data(), 0, 0, bytes.data(), 0, nullptr, nullptr), "reading back");
        } else if (buffers[i] != nullptr) {
            check(clEnqueueReadBuffer(queue, buffers[i], CL_TRUE, 0, bytes.size(), bytes.data(), 0, nullptr, nullptr), "reading back");
        }
    }
    cl_ulong start = 0, end = 0;
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, nullptr);
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr);
    return (end - start) * 1e-9;
}

} // namespace host
