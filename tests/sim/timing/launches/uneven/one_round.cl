// All groups start at once, and the data decide their lengths, so it matters which share a compute unit.
// launch: --global 135168 --local 256 --arg sizes=random:528 --arg data=zeros:135168
kernel void k(global const int* sizes, global float* data) {
    int passes = sizes[get_group_id(0)] % 48;
    float x = data[get_global_id(0)];
    for (int k = 0; k < passes; ++k) x = sqrt(x + k);
    data[get_global_id(0)] = x;
}
