#pragma once

// The meanings of the library opcodes that the host's C library lacks, or gives in another form.
namespace stagesim::isa::semantics {

double log_gamma(double value);
double scaled_by_power_of_two(double value, double exponent);
double sine_of_half_turns(double half_turns);
double cosine_of_half_turns(double half_turns);
double inverse_erf(double value);
double inverse_erfc(double value);

} // namespace stagesim::isa::semantics
