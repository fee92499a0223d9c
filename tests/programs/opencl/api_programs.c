// Checks compiling, linking and binaries, what kernels say of themselves, and the shapes of launches.
// expect: clean
#include "checks.h"

static cl_int result_of(cl_kernel kernel) {
    cl_mem out = make_buffer(sizeof(cl_int), NULL);
    OK(clSetKernelArg(kernel, 0, sizeof out, &out));
    OK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, SIZES(1), NULL, NO_EVENTS));
    return element_of(out, 0);
}

static int log_has(cl_program program, const char *text) {
    char log[4096];
    OK(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
    return strstr(log, text) != NULL;
}

static cl_program compiled(const char *source, const char *options) {
    cl_program header = make_program("typedef struct { int a, b; } Pair;\nint sum(Pair pair);\n");
    cl_program program = make_program(source);
    const char *name = "folder/pair.h";
    OK(clCompileProgram(program, 0, NULL, options, 1, &header, &name, NULL, NULL));
    return program;
}

static cl_program through_binary(cl_program program) {
    size_t size;
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    const unsigned char *binary = malloc(size);
    OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    clCreateProgramWithBinary(context, 1, &device, SIZES(size / 2), &binary, NULL, &status);
    EQUAL(status, CL_INVALID_BINARY);
    cl_program copy = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, &status);
    OK(status);
    return copy;
}

// Each unit has its own macros and its own static functions.
static void link_units(void) {
    cl_program adder = compiled("#include \"folder/pair.h\"\n"
                                "static int own(void) { return OWN; }\n"
                                "int sum(Pair pair) { return pair.a + pair.b + own(); }\n",
                                "-D OWN=100");
    cl_program user = compiled("#include \"folder/pair.h\"\n"
                               "static int own(void) { return OWN; }\n"
                               "kernel void add(global int *out) { *out = sum((Pair){own(), 3}); }\n",
                               "-D \"OWN=4 * 5\"");
    cl_program library = clLinkProgram(context, 0, NULL, "-create-library", 1, &adder, NULL, NULL, &status);
    OK(status);
    const cl_program parts[] = {user, through_binary(library), adder};
    cl_program whole = clLinkProgram(context, 0, NULL, NULL, 2, parts, NULL, NULL, &status);
    OK(status);
    EQUAL(result_of(kernel_of(whole, "add")), 123);
    cl_program copy = through_binary(whole);
    clCreateKernel(copy, "add", &status);
    EQUAL(status, CL_INVALID_PROGRAM_EXECUTABLE);
    OK(clBuildProgram(copy, 0, NULL, NULL, NULL, NULL));
    EQUAL(result_of(kernel_of(copy, "add")), 123);
    EQUAL(clBuildProgram(copy, 0, NULL, NULL, NULL, NULL), CL_INVALID_OPERATION);

    cl_program lacking = clLinkProgram(context, 0, NULL, NULL, 1, parts, NULL, NULL, &status);
    EQUAL(status, CL_LINK_PROGRAM_FAILURE);
    EQUAL(log_has(lacking, "sum"), 1);
    cl_program doubled = clLinkProgram(context, 0, NULL, NULL, 3, parts, NULL, NULL, &status);
    EQUAL(status, CL_LINK_PROGRAM_FAILURE);
    EQUAL(log_has(doubled, "sum"), 1);
}

static void use_options(void) {
    const char *source = "kernel void facts(global int *out) { *out = __OPENCL_C_VERSION__ + sizeof(1.0); }";
    EQUAL(result_of(make_kernel(source, NULL, "facts")), 128);
    EQUAL(result_of(make_kernel(source, "-cl-std=CL3.0 -cl-single-precision-constant", "facts")), 304);
    cl_program program = make_program(source);
    EQUAL(clBuildProgram(program, 0, NULL, "-no-such-option", NULL, NULL), CL_INVALID_BUILD_OPTIONS);
    EQUAL(log_has(program, "-no-such-option"), 1);
    EQUAL(clBuildProgram(program, 0, NULL, "-D", NULL, NULL), CL_INVALID_BUILD_OPTIONS);
}

static void describe_kernel(void) {
    cl_kernel kernel = make_kernel("kernel __attribute__((reqd_work_group_size(8, 2, 1), vec_type_hint(uint4)))\n"
                                   "void k(global const float4 *restrict in, local int *tile, float3 scale) {}",
                                   "-cl-kernel-arg-info", "k");
    char text[100];
    OK(clGetKernelInfo(kernel, CL_KERNEL_ATTRIBUTES, sizeof text, text, NULL));
    EQUAL(strcmp(text, "reqd_work_group_size(8,2,1) vec_type_hint(uint4)"), 0);
    OK(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_NAME, sizeof text, text, NULL));
    EQUAL(strcmp(text, "float4*"), 0);
    OK(clGetKernelArgInfo(kernel, 2, CL_KERNEL_ARG_NAME, sizeof text, text, NULL));
    EQUAL(strcmp(text, "scale"), 0);
    cl_kernel_arg_type_qualifier qualifiers;
    OK(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers, NULL));
    EQUAL(qualifiers, CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT);

    // A pointer to host memory is no handle.
    EQUAL(clSetKernelArg(kernel, 0, sizeof(cl_mem), &(char *){text}), CL_INVALID_MEM_OBJECT);
    EQUAL(clSetKernelArg(kernel, 1, 4, text), CL_INVALID_ARG_VALUE);
    EQUAL(clSetKernelArg(kernel, 2, 3 * sizeof(cl_float), text), CL_INVALID_ARG_SIZE);
    EQUAL(clSetKernelArg(kernel, 3, 4, text), CL_INVALID_ARG_INDEX);
    OK(clSetKernelArg(kernel, 0, sizeof(cl_mem), NULL));
    OK(clSetKernelArg(kernel, 1, 1 << 30, NULL));
    EQUAL(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, SIZES(8, 4), SIZES(8, 2), NO_EVENTS), CL_INVALID_KERNEL_ARGS);
    OK(clSetKernelArg(kernel, 2, sizeof(cl_float3), text));
    EQUAL(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, SIZES(8, 4), SIZES(8, 2), NO_EVENTS), CL_OUT_OF_RESOURCES);
    OK(clSetKernelArg(kernel, 1, 64, NULL));
    EQUAL(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, SIZES(8, 4), SIZES(4, 4), NO_EVENTS), CL_INVALID_WORK_GROUP_SIZE);
    OK(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, SIZES(8, 4), NULL, NO_EVENTS));
}

static void shape_launches(void) {
    const char *source = "kernel void sizes(global int *out) { out[get_global_id(0)] = get_local_size(0); }";
    cl_int zeros[400] = {0};
    cl_mem out = make_buffer(sizeof zeros, zeros);
    cl_kernel old = make_kernel(source, "", "sizes"), recent = make_kernel(source, "-cl-std=CL2.0", "sizes");
    OK(clSetKernelArg(old, 0, sizeof out, &out));
    OK(clSetKernelArg(recent, 0, sizeof out, &out));
    EQUAL(clEnqueueNDRangeKernel(queue, old, 1, NULL, SIZES(10), SIZES(4), NO_EVENTS), CL_INVALID_WORK_GROUP_SIZE);
    EQUAL(clEnqueueNDRangeKernel(queue, old, 4, NULL, SIZES(1, 1, 1, 1), NULL, NO_EVENTS), CL_INVALID_WORK_DIMENSION);
    OK(clEnqueueNDRangeKernel(queue, recent, 1, SIZES(5), SIZES(10), SIZES(4), NO_EVENTS));
    OK(clEnqueueNDRangeKernel(queue, recent, 1, NULL, SIZES(0), NULL, NO_EVENTS));
    EQUAL(element_of(out, 4), 0);
    EQUAL(element_of(out, 12), 4);
    EQUAL(element_of(out, 14), 2);

    cl_kernel clone = clCloneKernel(old, &status);
    OK(status);
    OK(clEnqueueNDRangeKernel(queue, clone, 1, NULL, SIZES(399), NULL, NO_EVENTS));
    EQUAL(399 % element_of(out, 398), 0);
}

int main(void) {
    set_up();
    link_units();
    use_options();
    describe_kernel();
    shape_launches();
    return 0;
}
