// The host program. Given a folder, it saves each buffer there as NAME.bin, like stagesim's --save.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <limits>
#include <random>
#include <string>
#include <vector>

namespace host {

struct Launch {
    std::size_t global[3], local[3], offset[3];
};

struct Argument {
    enum Kind { value, buffer, local, image, sampler } kind;
    std::string name;
    std::vector<char> bytes;
    // An image's width, height and depth or layers; then its shape, channel order and channel type, or a sampler's bits.
    std::array<std::size_t, 3> size{};
    std::array<unsigned, 3> settings{};
};

inline Argument as_image(const Argument& texels, unsigned shape, std::array<std::size_t, 3> size, unsigned order, unsigned type) {
    return {Argument::image, texels.name, texels.bytes, size, {shape, order, type}};
}

inline Argument sampler(unsigned bits) { return {Argument::sampler, "", {}, {}, {bits}}; }

// Makes the same contents as stagesim's --arg.
template <class T>
struct Maker {
    std::string name;
    std::size_t components, element_bytes;

    // The function gets the numbers of an element and of a component.
    template <class Function>
    Argument make(std::size_t count, Function function, Argument::Kind kind = Argument::buffer) const {
        Argument argument{kind, name, std::vector<char>(count * element_bytes)};
        for (std::size_t component = 0; component < components; ++component) {
            for (std::size_t element = 0; element < count; ++element) {
                const T number = function(element, component);
                std::memcpy(&argument.bytes[element * element_bytes + component * sizeof(T)], &number, sizeof(T));
            }
        }
        return argument;
    }
    Argument fill(std::size_t count, const std::vector<std::string>& numbers, Argument::Kind kind = Argument::buffer) const {
        std::vector<T> values;
        values.reserve(numbers.size());
        for (const std::string& number : numbers) values.push_back(static_cast<T>(std::stold(number)));
        return make(count, [&](std::size_t i, std::size_t k) { return values[(i * components + k) % values.size()]; }, kind);
    }
    Argument value(const std::vector<std::string>& numbers) const { return fill(1, numbers, Argument::value); }
    Argument zeros(std::size_t count) const { return fill(count, {"0"}); }
    Argument local(std::size_t count) const { return fill(count, {"0"}, Argument::local); }
    Argument iota(std::size_t count) const {
        return make(count, [&](std::size_t i, std::size_t k) { return static_cast<T>(i * components + k); });
    }
    Argument random(std::size_t count) const {
        std::seed_seq seed(name.begin(), name.end());
        std::mt19937_64 engine(seed);
        return make(count, [&](std::size_t, std::size_t) {
            using Limits = std::numeric_limits<T>;
            if constexpr (Limits::is_integer) {
                return static_cast<T>(engine() % (std::min<std::uint64_t>(count - 1, Limits::max()) + 1));
            } else {
                return static_cast<T>(std::ldexp(static_cast<double>(engine() >> (64 - Limits::digits)), -Limits::digits));
            }
        });
    }
};

inline void require(bool holds, const std::string& problem) {
    if (!holds) {
        std::fprintf(stderr, "%s\n", problem.c_str());
        std::exit(1);
    }
}

inline void report(double seconds, const std::vector<Argument>& arguments, const char* folder) {
    std::printf("The kernel took %.1f us.\n", seconds * 1e6);
    for (const Argument& argument : arguments) {
        if (folder != nullptr && (argument.kind == Argument::buffer || argument.kind == Argument::image)) {
            const std::string path = folder + ("/" + argument.name) + ".bin";
            std::ofstream file(path, std::ios::binary);
            require(file.write(argument.bytes.data(), argument.bytes.size()).flush().good(), "cannot write " + path);
        }
    }
}

} // namespace host
