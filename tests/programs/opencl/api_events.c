// Orders commands in each of the ways that OpenCL has, so that none of them races.
// expect: clean
#include "checks.h"

#include <pthread.h>

static cl_kernel twice;
static cl_mem number;

static void start_at_one(void) {
    OK(clEnqueueWriteBuffer(queue, number, CL_TRUE, 0, sizeof(cl_int), &(cl_int){1}, NO_EVENTS));
}

static cl_event double_after(cl_command_queue where, cl_event earlier) {
    cl_event event;
    OK(clEnqueueNDRangeKernel(where, twice, 1, NULL, SIZES(1), NULL, earlier != NULL, earlier ? &earlier : NULL, &event));
    return event;
}

static cl_int status_of(cl_event event) {
    cl_int value;
    OK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof value, &value, NULL));
    return value;
}

static cl_event make_gate(void) {
    cl_event gate = clCreateUserEvent(context, &status);
    OK(status);
    return gate;
}

static void order_out_of_order_queue(void) {
    cl_command_queue loose = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    start_at_one();
    double_after(loose, double_after(loose, NULL));
    OK(clEnqueueBarrierWithWaitList(loose, NO_EVENTS));
    double_after(loose, NULL);
    cl_event marker;
    OK(clEnqueueMarkerWithWaitList(loose, 0, NULL, &marker));
    cl_event last = double_after(loose, marker);
    OK(clEnqueueBarrierWithWaitList(loose, 1, &last, NULL));
    double_after(loose, NULL);
    OK(clFinish(loose));
    EQUAL(element_of(number, 0), 32);

    // A held command does not hold those after it.
    cl_event gate = make_gate();
    cl_event held = double_after(loose, gate);
    cl_event passing = double_after(loose, NULL);
    OK(clWaitForEvents(1, &passing));
    EQUAL(status_of(held) > CL_RUNNING, 1);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(loose));
    EQUAL(element_of(number, 0), 128);
}

static void open_gate(cl_event event, cl_int reached, void *gate) {
    EQUAL(status_of(event), reached);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
}

static void learn_of_ends_without_waiting(void) {
    cl_command_queue other = make_queue(0);
    start_at_one();
    cl_event polled = double_after(other, NULL);
    OK(clFlush(other));
    while (status_of(polled) != CL_COMPLETE) {
    }
    cl_event first_gate = make_gate(), second_gate = make_gate();
    OK(clSetEventCallback(double_after(queue, first_gate), CL_COMPLETE, open_gate, second_gate));
    double_after(other, second_gate);
    EQUAL(status_of(second_gate), CL_SUBMITTED);
    OK(clSetUserEventStatus(first_gate, CL_COMPLETE));
    EQUAL(clSetUserEventStatus(first_gate, CL_COMPLETE), CL_INVALID_OPERATION);
    OK(clFlush(queue));
    OK(clFinish(other));
    EQUAL(element_of(number, 0), 8);
}

// A held launch keeps the arguments that it was enqueued with, even a buffer that is then released.
static void hold_arguments(void) {
    cl_event gate = make_gate();
    cl_mem passing = make_buffer(sizeof(cl_int), &(cl_int){21});
    OK(clSetKernelArg(twice, 0, sizeof passing, &passing));
    double_after(queue, gate);
    OK(clSetKernelArg(twice, 0, sizeof number, &number));
    OK(clEnqueueCopyBuffer(queue, passing, number, 0, 0, sizeof(cl_int), NO_EVENTS));
    OK(clReleaseMemObject(passing));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EQUAL(element_of(number, 0), 42);
}

static void cancel_command(void) {
    cl_command_queue other = make_queue(0);
    start_at_one();
    cl_event gate = make_gate();
    cl_event cancelled = double_after(other, gate);
    OK(clSetUserEventStatus(gate, -1));
    EQUAL(clWaitForEvents(1, &cancelled), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EQUAL(status_of(cancelled) < 0, 1);
    EQUAL(element_of(number, 0), 1);
}

static void *open_from_thread(void *gate) {
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    return NULL;
}

static void wait_for_thread(void) {
    start_at_one();
    cl_event gate = make_gate();
    double_after(queue, gate);
    pthread_t thread;
    EQUAL(pthread_create(&thread, NULL, open_from_thread, gate), 0);
    EQUAL(element_of(number, 0), 2);
    pthread_join(thread, NULL);
}

static void read_times(void) {
    cl_command_queue timed = make_queue(CL_QUEUE_PROFILING_ENABLE);
    cl_event untimed = double_after(queue, NULL);
    cl_event first = double_after(timed, untimed), second = double_after(timed, NULL);
    OK(clFinish(timed));
    cl_ulong start, end, next;
    EQUAL(clGetEventProfilingInfo(untimed, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL),
          CL_PROFILING_INFO_NOT_AVAILABLE);
    OK(clGetEventProfilingInfo(first, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    OK(clGetEventProfilingInfo(first, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    OK(clGetEventProfilingInfo(second, CL_PROFILING_COMMAND_START, sizeof next, &next, NULL));
    EQUAL(start < end && end <= next, 1);
}

int main(void) {
    set_up();
    twice = make_kernel("kernel void twice(global int *number) { *number *= 2; }", "", "twice");
    number = make_buffer(sizeof(cl_int), NULL);
    OK(clSetKernelArg(twice, 0, sizeof number, &number));
    order_out_of_order_queue();
    learn_of_ends_without_waiting();
    hold_arguments();
    cancel_command();
    wait_for_thread();
    read_times();
    return 0;
}
