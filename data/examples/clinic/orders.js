const message = output.append(input[0]);
require('lab').address(message);
