// Each member of a struct that holds pointers is an argument of its own.
// launch: --grid 1 --block 8,8 --arg from.stride=8 --arg from.elements=iota:64 --arg to.stride=10 --arg to.elements=zeros:80
// expect: clean
// output: to.elements crc32=1a1bfea6
struct Matrix {
  short stride;
  int* elements;

  __device__ int& at(int row, int column) const { return elements[row * stride + column]; }
};

__global__ void transpose(const Matrix from, Matrix to) {
  __shared__ int tile[8][9];
  tile[threadIdx.y][threadIdx.x] = from.at(threadIdx.y, threadIdx.x);
  __syncthreads();
  to.elements += 1;
  to.at(threadIdx.y, threadIdx.x) = tile[threadIdx.x][threadIdx.y];
}
