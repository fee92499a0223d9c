// Lennard-Jones forces on 65536 atoms from lists of 48 to 63 neighbours, each within 512 places of its atom.
// Eight lanes share the row of an atom.
// launch: --kernel lennardjones_teams --grid 2048 --block 256 --arg position=random:65536 --arg list=random:4194304 --arg counts=random:65536 --arg force=zeros:65536 --arg atoms=65536 --arg cutoff2=0.6

__device__ __forceinline__ int neighbour(int atom, int entry, int atoms) {
  return (atom + (entry & 1023) - 512) & (atoms - 1);
}

__device__ __forceinline__ void interact(float4 a, float4 b, float cutoff2, float4& f) {
  float dx = a.x - b.x, dy = a.y - b.y, dz = a.z - b.z;
  float r2 = dx * dx + dy * dy + dz * dz + 0.01f;
  if (r2 < cutoff2) {
    float inverse2 = 1.0f / r2, inverse6 = inverse2 * inverse2 * inverse2;
    float strength = inverse2 * inverse6 * (48.0f * inverse6 - 24.0f);
    f.x += dx * strength;
    f.y += dy * strength;
    f.z += dz * strength;
    f.w += 4.0f * inverse6 * (inverse6 - 1.0f);
  }
}

extern "C" __global__ void lennardjones_teams(
    const float4* __restrict__ position, const int* __restrict__ list, const int* __restrict__ counts,
    float4* __restrict__ force, int atoms, float cutoff2) {
  int atom = (blockIdx.x * blockDim.x + threadIdx.x) / 8, lane = threadIdx.x % 8;
  int count = 48 + counts[atom] % 16;
  float4 mine = position[atom], f = {};
  for (int k = lane; k < count; k += 8) interact(mine, position[neighbour(atom, list[atom * 64 + k], atoms)], cutoff2, f);
  for (int offset = 4; offset > 0; offset /= 2) {
    f.x += __shfl_xor_sync(0xffffffff, f.x, offset);
    f.y += __shfl_xor_sync(0xffffffff, f.y, offset);
    f.z += __shfl_xor_sync(0xffffffff, f.z, offset);
    f.w += __shfl_xor_sync(0xffffffff, f.w, offset);
  }
  if (lane == 0) force[atom] = f;
}
