// Writes one element too many, and never looks at the status.
// expect: out-of-bounds
#include "checks.h"

int main(void) {
    set_up();
    cl_int values[9] = {0};
    cl_mem buffer = make_buffer(8 * sizeof(cl_int), NULL);
    clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, NO_EVENTS);
    OK(clFinish(queue));
    return 0;
}
