// A few groups near the end are long enough to outlast the rest.
// launch: --global 2097152 --local 128 --arg data=zeros:2097152
kernel void k(global float* data) {
    int group = get_group_id(0);
    int passes = group > 13000 && group % 1000 == 77 ? 300 : 2;
    float x = data[get_global_id(0)];
    for (int k = 0; k < passes; ++k) x = sqrt(x + k);
    data[get_global_id(0)] = x;
}
