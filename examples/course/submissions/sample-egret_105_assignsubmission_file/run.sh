#!/bin/sh
# It waits for the admin to speak first, so it never registers.
read -r greeting
echo "<REGISTER name=\"egret\"/>"
