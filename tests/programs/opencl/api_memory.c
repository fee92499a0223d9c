// Checks the results and the error codes of the commands on buffers and images.
// expect: clean
#include "checks.h"

enum { BYTES = 1024 };

static size_t random_below(size_t limit) {
    return (size_t)rand() % limit;
}

// A copy within one buffer either moves what a loop over its bytes does, or fails because a byte is on both sides.
static void copy_random_rectangles(void) {
    enum { ROW = 16, SLICE = 128 };
    int copies = 0, overlaps = 0;
    srand(1);
    for (int trial = 0; trial < 200; trial++) {
        unsigned char model[BYTES], actual[BYTES], is_source[BYTES] = {0};
        for (int i = 0; i < BYTES; i++) model[i] = (unsigned char)rand();
        cl_mem buffer = make_buffer(BYTES, model);
        size_t from[3], to[3], size[3];
        for (int axis = 0; axis < 3; axis++) {
            size[axis] = 1 + random_below(4);
            from[axis] = random_below(4);
            to[axis] = random_below(4);
        }
        const size_t source = from[0] + from[1] * ROW + from[2] * SLICE, target = to[0] + to[1] * ROW + to[2] * SLICE;
        size_t offsets[64], count = 0;
        for (size_t z = 0; z < size[2]; z++)
            for (size_t y = 0; y < size[1]; y++)
                for (size_t x = 0; x < size[0]; x++) offsets[count++] = x + y * ROW + z * SLICE;
        int overlap = 0;
        for (size_t i = 0; i < count; i++) is_source[source + offsets[i]] = 1;
        for (size_t i = 0; i < count; i++) overlap |= is_source[target + offsets[i]];

        EQUAL(clEnqueueCopyBufferRect(queue, buffer, buffer, from, to, size, ROW, SLICE, ROW, SLICE, NO_EVENTS),
              overlap ? CL_MEM_COPY_OVERLAP : CL_SUCCESS);
        if (!overlap) {
            for (size_t i = 0; i < count; i++) model[target + offsets[i]] = model[source + offsets[i]];
            OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, actual, NO_EVENTS));
            EQUAL(memcmp(model, actual, BYTES), 0);
        }
        overlaps += overlap;
        copies += !overlap;
        OK(clReleaseMemObject(buffer));
    }
    EQUAL(copies > 20 && overlaps > 20, 1);
}

static void move_rectangles_through_host(void) {
    cl_mem buffer = make_buffer(16, NULL);
    OK(clEnqueueFillBuffer(queue, buffer, ".-", 2, 0, 16, NO_EVENTS));
    OK(clEnqueueWriteBufferRect(queue, buffer, CL_FALSE, SIZES(1, 2, 0), SIZES(1, 0, 0), SIZES(2, 2, 1), 4, 0, 3, 0,
                                "abcdef", NO_EVENTS));
    char text[17] = "";
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 16, text, NO_EVENTS));
    EQUAL(strcmp(text, ".-.-.-.-.bc-.ef-"), 0);
    char column[] = "######";
    OK(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, SIZES(2, 1, 0), SIZES(1, 0, 0), SIZES(1, 3, 1), 4, 0, 2, 0,
                               column, NO_EVENTS));
    EQUAL(strcmp(column, "#.#c#f"), 0);
}

static int destroyed[2], destructions;

static void note_destruction(cl_mem memory, void *number) {
    (void)memory;
    destroyed[destructions++] = *(int *)number;
}

static void use_sub_buffer_of_host_memory(void) {
    static cl_int host[BYTES / sizeof(cl_int)] = {[32] = 7};
    static int numbers[] = {1, 2};
    cl_mem whole = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, host, &status);
    OK(status);
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){128, 64}, &status);
    OK(status);
    OK(clSetMemObjectDestructorCallback(whole, note_destruction, &numbers[0]));
    OK(clSetMemObjectDestructorCallback(whole, note_destruction, &numbers[1]));
    OK(clEnqueueCopyBuffer(queue, whole, part, 128, 4, 4, NO_EVENTS));
    OK(clReleaseMemObject(whole));
    EQUAL(destructions, 0);

    cl_int *mapped = clEnqueueMapBuffer(queue, part, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 4, 8, NO_EVENTS, &status);
    OK(status);
    EQUAL(mapped == &host[33] && mapped[0] == 7, 1);
    mapped[1] = 9;
    OK(clEnqueueUnmapMemObject(queue, part, mapped, NO_EVENTS));
    EQUAL(clEnqueueUnmapMemObject(queue, part, mapped, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(element_of(part, 2), 9);
    OK(clReleaseMemObject(part));
    EQUAL(destructions == 2 && destroyed[0] == 2 && destroyed[1] == 1, 1);
}

static cl_mem make_image(cl_mem_flags flags, cl_image_desc description, void *host) {
    cl_mem image = clCreateImage(context, flags, &(cl_image_format){CL_R, CL_UNSIGNED_INT8}, &description, host, &status);
    OK(status);
    return image;
}

static void move_texels(void) {
    // Three layers of four texels, six bytes apart.
    char host[] = "abcd__efgh__ijkl__";
    const cl_image_desc layers = {CL_MEM_OBJECT_IMAGE1D_ARRAY, .image_width = 4, .image_array_size = 3,
                                  .image_row_pitch = 6};
    cl_mem array = make_image(CL_MEM_USE_HOST_PTR, layers, host);
    cl_mem plane = make_image(0, (cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 3, 2}, NULL);
    OK(clEnqueueFillImage(queue, plane, (cl_uint[4]){'*'}, SIZES(0, 0, 0), SIZES(3, 2, 1), NO_EVENTS));
    OK(clEnqueueCopyImage(queue, array, plane, SIZES(1, 2, 0), SIZES(1, 1, 0), SIZES(2, 1, 1), NO_EVENTS));
    char text[7] = "";
    OK(clEnqueueReadImage(queue, plane, CL_TRUE, SIZES(0, 0, 0), SIZES(3, 2, 1), 0, 0, text, NO_EVENTS));
    EQUAL(strcmp(text, "****jk"), 0);

    cl_mem buffer = make_buffer(4, NULL);
    OK(clEnqueueCopyImageToBuffer(queue, plane, buffer, SIZES(1, 0, 0), SIZES(2, 2, 1), 0, NO_EVENTS));
    OK(clEnqueueCopyBufferToImage(queue, buffer, array, 0, SIZES(2, 1, 0), SIZES(2, 2, 1), NO_EVENTS));
    size_t row_pitch, slice_pitch;
    char *mapped = clEnqueueMapImage(queue, array, CL_TRUE, CL_MAP_READ, SIZES(1, 1, 0), SIZES(3, 2, 1), &row_pitch,
                                     &slice_pitch, NO_EVENTS, &status);
    OK(status);
    EQUAL(mapped - host, 7);
    EQUAL(slice_pitch, 6);
    EQUAL(strcmp(host, "abcd__ef**__ijjk__"), 0);
    OK(clEnqueueUnmapMemObject(queue, array, mapped, NO_EVENTS));

    cl_mem view = make_image(0, (cl_image_desc){CL_MEM_OBJECT_IMAGE1D_BUFFER, 4, .buffer = buffer}, NULL);
    OK(clEnqueueWriteImage(queue, view, CL_TRUE, SIZES(0, 0, 0), SIZES(4, 1, 1), 0, 0, "\1\2\0", NO_EVENTS));
    EQUAL(element_of(buffer, 0), 0x201);
    EQUAL(clEnqueueReadImage(queue, plane, CL_TRUE, SIZES(1, 0, 0), SIZES(3, 1, 1), 0, 0, text, NO_EVENTS),
          CL_INVALID_VALUE);
    EQUAL(clEnqueueReadBuffer(queue, plane, CL_TRUE, 0, 1, text, NO_EVENTS), CL_INVALID_MEM_OBJECT);
}

static void make_bad_calls(void) {
    char host[BYTES];
    clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, BYTES, NULL, &status);
    EQUAL(status, CL_INVALID_VALUE);
    clCreateBuffer(context, 0, BYTES, host, &status);
    EQUAL(status, CL_INVALID_HOST_PTR);
    // A program may look at the handle instead of the status.
    EQUAL(clCreateBuffer(context, 0, 0, NULL, NULL) == NULL, 1);

    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_HOST_WRITE_ONLY, BYTES, NULL, &status);
    OK(status);
    clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){4, 4}, &status);
    EQUAL(status, CL_MISALIGNED_SUB_BUFFER_OFFSET);
    clCreateSubBuffer(buffer, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 4}, &status);
    EQUAL(status, CL_INVALID_VALUE);
    EQUAL(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, host, NO_EVENTS), CL_INVALID_OPERATION);
    EQUAL(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 1, BYTES, host, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, (size_t)-2, 4, host, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(clEnqueueWriteBufferRect(queue, buffer, CL_TRUE, SIZES(0, (size_t)1 << 62, 0), SIZES(0, 0, 0),
                                   SIZES(4, 1, 1), 4, 0, 0, 0, host, NO_EVENTS),
          CL_INVALID_VALUE);
    EQUAL(clEnqueueFillBuffer(queue, buffer, host, 3, 0, 6, NO_EVENTS), CL_INVALID_VALUE);
    EQUAL(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 4, host, 1, NULL, NULL), CL_INVALID_EVENT_WAIT_LIST);
    clCreatePipe(context, 0, 4, 4, NULL, &status);
    EQUAL(status, CL_INVALID_OPERATION);
}

int main(void) {
    set_up();
    copy_random_rectangles();
    move_rectangles_through_host();
    use_sub_buffer_of_host_memory();
    move_texels();
    make_bad_calls();
    return 0;
}
