// Before OpenCL C 2.0, the local size must divide the global size.
// launch: --std CL1.2 --global 100 --local 64 --arg out=zeros:100
// expect: refused
// says: OpenCL C 2.0
kernel void fill(global int* out) {
    out[get_global_id(0)] = 1;
}
