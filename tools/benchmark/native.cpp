// stagesim-native SOURCE KERNEL GLOBAL LOCAL ARGUMENT...
// Prints the seconds of one launch on the system's OpenCL. An argument is an integer, or a buffer's file.
#include "isa/export/snippets/host_arguments.inl"
#include "isa/export/snippets/host_opencl.inl"

#include <filesystem>
#include <span>

namespace {

std::vector<char> bytes_of(const std::string& path) {
    std::vector<char> bytes(std::filesystem::file_size(path));
    std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    return bytes;
}

/// "X[,Y[,Z]]"
void read_extent(std::string text, std::span<std::size_t> extent) {
    text += ",1,1";
    for (std::size_t& size : extent) {
        size = std::stoul(text);
        text.erase(0, text.find(',') + 1);
    }
}

} // namespace

int main(int count, char** values) try {
    const std::vector<std::string> words(values + 1, values + count);
    constexpr std::size_t first_argument = 4;
    host::require(words.size() >= first_argument,
                  "usage: stagesim-native SOURCE KERNEL GLOBAL LOCAL ARGUMENT...");
    const std::vector<char> text = bytes_of(words[0]);
    const std::string source(text.begin(), text.end());
    host::Launch launch{};
    read_extent(words[2], launch.global);
    read_extent(words[3], launch.local);
    std::vector<host::Argument> arguments;
    for (const std::string& word : std::span(words).subspan(first_argument)) {
        arguments.push_back(word.starts_with('/') ? host::Argument{host::Argument::buffer, "", bytes_of(word)}
                                                  : host::Maker<int>{"", 1, sizeof(int)}.value({word}));
    }
    // The first launch may still compile.
    const auto seconds = [&] {
        std::vector<host::Argument> copies = arguments;
        return host::run(source.c_str(), words[1].c_str(), "", launch, copies);
    };
    std::printf("%.6f\n", std::min(seconds(), seconds()));
} catch (const std::exception& error) {
    host::require(false, error.what());
}
