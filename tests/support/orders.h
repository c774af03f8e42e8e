#pragma once

/* A flat format, for files such as “O,Doe,20240229\nI,5\n”. */
#define RW_TEST_ORDERS_FORMAT                                                                                           \
  "<format base='flat' separator=','><record name='Order' repeats='true'><field name='Kind' id='O'/>"                   \
  "<field name='Name' separator='^'><field name='Family'/><field name='Given'/></field><field name='Day' type='date'/>" \
  "<record name='Item' repeats='true'><field name='Kind' id='I'/><field name='Amount' type='number'/></record></record></format>"
