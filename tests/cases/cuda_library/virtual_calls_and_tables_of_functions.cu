// Each thread reaches another function through the same call.
// launch: --grid 1 --block 32
// expect: clean
struct Shape {
    __device__ virtual int side() const = 0;
    __device__ virtual int area() const { return side() * side(); }
    __device__ virtual void grow() {}
    __device__ virtual ~Shape() {}
};
struct Named {
    __device__ virtual int letter() const { return 'n'; }
};
struct Square : Shape {
    int length = 3;
    __device__ int side() const override { return length; }
    __device__ void grow() override { ++length; }
};
struct Triangle : Named, Shape {
    __device__ int side() const override { return 4; }
    __device__ int area() const override { return side() * side() / 2; }
};

__device__ int twice(int value) { return 2 * value; }
__device__ int negated(int value) { return -value; }
__device__ int (*steps[])(int) = {twice, negated};

__global__ void calls() {
    const bool is_odd = threadIdx.x % 2;
    Square square;
    Triangle triangle;
    Shape* shape = is_odd ? static_cast<Shape*>(&square) : &triangle;
    shape->grow();
    assert(shape->area() == (is_odd ? 16 : 8));
    int (Shape::*measure)() const = is_odd ? &Shape::side : &Shape::area;
    assert((shape->*measure)() == (is_odd ? 4 : 8));
    assert(steps[is_odd](5) == (is_odd ? -5 : 10));
}
