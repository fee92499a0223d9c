// Lennard-Jones forces on 65536 atoms from lists of 48 to 63 neighbours, each within 512 places of its atom.
// A thread takes an atom, whose list is a row.
// launch: --kernel lennardjones_rows --grid 512 --block 128 --arg position=random:65536 --arg list=random:4194304 --arg counts=random:65536 --arg force=zeros:65536 --arg atoms=65536 --arg cutoff2=0.6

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

extern "C" __global__ void lennardjones_rows(
    const float4* __restrict__ position, const int* __restrict__ list, const int* __restrict__ counts,
    float4* __restrict__ force, int atoms, float cutoff2) {
  int atom = blockIdx.x * blockDim.x + threadIdx.x;
  int count = 48 + counts[atom] % 16;
  float4 mine = position[atom], f = {};
  for (int k = 0; k < count; k++) interact(mine, position[neighbour(atom, list[atom * 64 + k], atoms)], cutoff2, f);
  force[atom] = f;
}
