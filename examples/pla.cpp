// A perceptron that speaks the protocol, and gives only its final weights.
//
//     g++ -o pla examples/pla.cpp && perceptron-spec check --command ./pla

#include <cstdlib>
#include <iostream>
#include <string>
#include <vector>

using Numbers = std::vector<double>;

// The numbers of one field of a request, flattened. A request holds no string but its keys.
Numbers field(const std::string& line, const std::string& key) {
    Numbers numbers;
    const char* at = line.c_str() + line.find('"' + key + "\":") + key.size() + 3;
    while (*at && *at != '"') {
        char* end;
        double number = std::strtod(at, &end);
        if (end != at) numbers.push_back(number);
        at = end != at ? end : at + 1;
    }
    return numbers;
}

Numbers train(const Numbers& X, const Numbers& y, Numbers w, double rate, int budget) {
    const size_t d = w.size() - 1;
    for (int pass = 0; pass < budget; pass++) {
        int mistakes = 0;
        for (size_t i = 0; i < y.size(); i++) {
            double score = w[d];
            for (size_t j = 0; j < d; j++) score += w[j] * X[i * d + j];
            if (y[i] * score <= 0) {
                for (size_t j = 0; j < d; j++) w[j] += rate * y[i] * X[i * d + j];
                w[d] += rate * y[i];
                mistakes++;
            }
        }
        if (mistakes == 0) break;
    }
    return w;
}

int main() {
    std::cout.precision(17);
    std::cout << R"({"protocol":1,"learners":[{"name":"pla","takes":["start","rate","budget"]}]})" << std::endl;
    for (std::string line; std::getline(std::cin, line);) {
        Numbers w = train(field(line, "X"), field(line, "y"), field(line, "start"), field(line, "rate")[0],
                          field(line, "budget")[0]);
        std::cout << R"({"weights":[)";
        for (size_t j = 0; j < w.size(); j++) std::cout << (j ? "," : "") << w[j];
        std::cout << "]}" << std::endl;  // endl flushes
    }
}
