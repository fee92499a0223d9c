// The last group is 2 wide, and its last work-item writes past the end.
// launch: --std CL3.0 --global 10,4 --local 8,4 --arg out=zeros:39
// expect: out-of-bounds
// says: work-item (1,3) of group 1
kernel void fill(global int* out) {
    out[get_global_linear_id()] = 1;  // <- out-of-bounds
}
