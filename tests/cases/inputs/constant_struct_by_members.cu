// A __constant__ struct takes its members, and its pointer a buffer.
// launch: --grid 1 --block 32 --arg view.size.x=31 --arg view.size.y=1 --arg view.cells=zeros:32
// expect: out-of-bounds
// says: view.cells[32]
struct View { int2 size; float* cells; };
__constant__ View view;
__global__ void last_row() {
    view.cells[view.size.x * view.size.y + threadIdx.x] = 1;  // <- out-of-bounds
}
