// The kernel has a typo. The program stores each status, and looks at none.
// expect: api-error
#include "checks.h"

int main(void) {
    set_up();
    cl_program program = make_program("kernel void negate(global int *number) { *number = -*nubmer; }");
    status = clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
    cl_kernel negate = clCreateKernel(program, "negate", &status);
    cl_mem number = make_buffer(sizeof(cl_int), &(cl_int){1});
    status = clSetKernelArg(negate, 0, sizeof number, &number);
    status = clEnqueueNDRangeKernel(queue, negate, 1, NULL, SIZES(1), NULL, NO_EVENTS);
    printf("%d\n", element_of(number, 0));
    return 0;
}
