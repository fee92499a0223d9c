// What the programs that test the API share. A failed check prints its line and ends the program.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check_equal(long long actual, long long expected, const char *text, int line) {
    if (actual != expected) {
        fprintf(stderr, "line %d: %s is %lld, not %lld\n", line, text, actual, expected);
        exit(3);
    }
}

#define EQUAL(actual, expected) check_equal((long long)(actual), (long long)(expected), #actual, __LINE__)
#define OK(call) EQUAL(call, CL_SUCCESS)
#define NO_EVENTS 0, NULL, NULL
#define SIZES(...) ((const size_t[]){__VA_ARGS__})

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_int status;

static cl_command_queue make_queue(cl_queue_properties flags) {
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, flags, 0};
    cl_command_queue made = clCreateCommandQueueWithProperties(context, device, properties, &status);
    OK(status);
    return made;
}

static void set_up(void) {
    cl_platform_id platform;
    OK(clGetPlatformIDs(1, &platform, NULL));
    OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    OK(status);
    queue = make_queue(0);
}

static cl_mem make_buffer(size_t bytes, void *contents) {
    cl_mem buffer = clCreateBuffer(context, contents ? CL_MEM_COPY_HOST_PTR : 0, bytes, contents, &status);
    OK(status);
    return buffer;
}

static cl_program make_program(const char *source) {
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    OK(status);
    return program;
}

static cl_kernel kernel_of(cl_program program, const char *name) {
    cl_kernel kernel = clCreateKernel(program, name, &status);
    OK(status);
    return kernel;
}

static cl_kernel make_kernel(const char *source, const char *options, const char *name) {
    cl_program program = make_program(source);
    OK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    cl_kernel kernel = kernel_of(program, name);
    OK(clReleaseProgram(program));
    return kernel;
}

static cl_int element_of(cl_mem buffer, size_t index) {
    cl_int value;
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, index * sizeof value, sizeof value, &value, NO_EVENTS));
    return value;
}
