// The ack comes before the write that it was meant to wait for.
// launch: --global 64 --local 64 --acks manual --arg data=zeros:128
// expect: ack-hazard
kernel void read_back(global int* data) {
    const int i = get_local_id(0);
    wait_ack();
    data[i] = i;  // <- ack-hazard
    data[64 + i] = data[i];  // <- ack-hazard
}
