// The lanes of one wavefront need not draw their tickets in order.
// launch: --global 16 --local 16 --arg next=zeros:1 --arg slots=zeros:16 --arg out=zeros:16
// expect: data-race
kernel void k(global int* next, global int* slots, global int* out) {
    slots[atomic_inc(next)] = 1;  // <- data-race
    out[get_global_id(0)] = slots[get_global_id(0)];  // <- data-race
}
