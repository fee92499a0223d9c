// Waits for a queue before it sets the user event that holds the queue back. A driver would hang.
// expect: api-error
#include "checks.h"

int main(void) {
    set_up();
    cl_event gate = clCreateUserEvent(context, &status);
    OK(clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL));
    status = clFinish(queue);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    return 0;
}
