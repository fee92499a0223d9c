// Makes a sub-buffer at a misaligned origin, and hands the null that it gets to a kernel.
// expect: api-error
#include "checks.h"

int main(void) {
    set_up();
    cl_kernel clear = make_kernel("kernel void clear(global int *out) { if (out) *out = 0; }", "", "clear");
    cl_mem whole = make_buffer(64, NULL);
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){4, 4}, NULL);
    OK(clSetKernelArg(clear, 0, sizeof part, &part));
    OK(clEnqueueNDRangeKernel(queue, clear, 1, NULL, SIZES(1), NULL, NO_EVENTS));
    OK(clFinish(queue));
    return 0;
}
