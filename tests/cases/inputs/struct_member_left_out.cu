// A member that is left out is asked for, and not taken for 0.
// launch: --grid 1 --block 32 --arg out=zeros:32 --arg box.width=4
// expect: refused
// says: --arg box.height=<int>
struct Box { int width, height; };
__global__ void area(Box box, int* out) { out[threadIdx.x] = box.width * box.height; }
