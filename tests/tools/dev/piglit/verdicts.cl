/*!
[config]
kernel_name: shift   # for every test
build_options: -D STEP=1.0f
global_size: 2 0 0

[test]
name: exact
arg_in: 0 buffer float[2] repeat 1
arg_out: 0 buffer float[2] 2.5 \
                           2.5
arg_in: 1 float 0.5

[test]
name: one ulp off, and allowed
arg_in: 0 buffer float[2] 0 nan
arg_out: 0 buffer float[2] 0x1.000002p0 nan tolerance 1 ulp
arg_in: 1 float 0

[test]
name: two ulps off
arg_in: 0 buffer float[2] 0 0
arg_out: 0 buffer float[2] 1 0x1.000004p0 tolerance 1 ulp
arg_in: 1 float 0

[test]
name: overruns its buffer
arg_in: 0 buffer float[1] 0
arg_out: 0 buffer float[1] 1
arg_in: 1 float 0
!*/
kernel void shift(global float* values, float further) {
    values[get_global_id(0)] += STEP + further;
}
