// Puts a marker between two commands of an out-of-order queue, where a barrier is needed.
// expect: data-race
#include "checks.h"

int main(void) {
    set_up();
    cl_command_queue loose = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem number = make_buffer(sizeof(cl_int), NULL);
    cl_int value = 1;
    OK(clEnqueueFillBuffer(loose, number, &value, sizeof value, 0, sizeof value, NO_EVENTS));
    OK(clEnqueueMarkerWithWaitList(loose, NO_EVENTS));
    OK(clEnqueueReadBuffer(loose, number, CL_TRUE, 0, sizeof value, &value, NO_EVENTS));
    return 0;
}
