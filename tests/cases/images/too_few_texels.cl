// The buffer is smaller than the layout says.
// launch: --global 8 --local 8 --arg line=zeros:4 --arg line.layout=8:r:float
// expect: refused
// says: takes 32 bytes, but 16 were given
kernel void paint(write_only image1d_t line) {
    write_imagef(line, get_global_id(0), (float4)(1));
}
