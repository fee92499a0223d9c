// With acks placed by hand, each item waits for its write before it reads it back.
// launch: --global 64 --local 64 --acks manual --arg data=zeros:128
// expect: clean
kernel void read_back(global int* data) {
    const int i = get_local_id(0);
    data[i] = i;
    wait_ack();
    data[64 + i] = data[i];
}
