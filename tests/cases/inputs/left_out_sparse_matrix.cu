// A correct product of a sparse matrix, all left out. Its n + 1 row starts are no mismatch.
// launch: --grid 4 --block 64 --arg a.n=250 --werror
// expect: clean
// says: a.starts holds 251 elements
struct Matrix {
    const int *starts, *columns;
    const float* values;
    int n;
};
__global__ void multiply(Matrix a, const float* x, float* y) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= a.n) return;
    float sum = 0;
    for (int j = a.starts[row]; j < a.starts[row + 1]; ++j) sum += a.values[j] * x[a.columns[j]];
    y[row] = sum;
}
