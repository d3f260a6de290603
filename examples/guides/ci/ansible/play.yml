- hosts: localhost
  gather_facts: false
  vars:
    project: "{{ playbook_dir }}/../modules/app"
    node_pools:
      web: { max_size: 5 }
  tasks:
    # A JSON file keeps every value's type, and needs no quoting.
    - name: Write the variables
      ansible.builtin.copy:
        dest: "{{ project }}/ansible.auto.tfvars.json"
        content: "{{ {'node_pools': node_pools} | to_json }}"
        mode: "0600"

    - name: Install, patch and audit the modules
      ansible.builtin.command:
        argv: [guard, "{{ item }}"]
        chdir: "{{ project }}"
      loop: [init, audit]
      changed_when: false

    - name: Apply
      community.general.terraform:
        project_path: "{{ project }}"
