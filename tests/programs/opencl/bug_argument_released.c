// Releases a buffer between setting it as an argument and the launch.
// expect: use-after-free
#include "checks.h"

int main(void) {
    set_up();
    cl_kernel clear = make_kernel("kernel void clear(global int *out) { *out = 0; }", "", "clear");
    cl_mem out = make_buffer(sizeof(cl_int), NULL);
    OK(clSetKernelArg(clear, 0, sizeof out, &out));
    OK(clReleaseMemObject(out));
    clEnqueueNDRangeKernel(queue, clear, 1, NULL, SIZES(1), NULL, NO_EVENTS);
    OK(clFinish(queue));
    return 0;
}
